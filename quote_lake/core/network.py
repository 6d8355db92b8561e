"""Network addresses."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """Return whether the host name or IP address `host` refers to this machine's loopback interface."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
