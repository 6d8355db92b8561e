"""Neural networks in torch. Every module except `network` imports torch, so import those only on first use."""
