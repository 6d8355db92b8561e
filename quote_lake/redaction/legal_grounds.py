"""The disclosure laws, and the legal grounds for redaction that each provides."""

from dataclasses import dataclass

from quote_lake.formats.pages.grounds import GROUNDS


@dataclass(frozen=True)
class DisclosureLaw:
    name: str
    opinion_ground: str
    privacy_ground: str
    """`opinion_ground` and `privacy_ground` are the defaults for suggestions; the reviewer can choose another."""

    @property
    def grounds(self) -> dict[str, str]:
        """The protected interest of each ground of this law, by code."""
        return {code: ground.protected_interest for code, ground in GROUNDS.items() if ground.law == self.name}


LAWS = {"woo": DisclosureLaw("Woo", "5.2", "5.1.2e"), "wob": DisclosureLaw("Wob", "11.1", "10.2.e")}
