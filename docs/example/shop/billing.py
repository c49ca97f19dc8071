"""Takes payments."""

import time

from shop.gateway import Gateway

MAX_RETRIES = 3


def charge_card(gateway: Gateway, cents: int) -> str:
    """Charges the card, and tries again after a timeout."""
    if cents <= 0:
        raise ValueError(f"cannot charge {cents} cents to a card")
    for attempt in range(MAX_RETRIES):
        try:
            return gateway.post("charge", cents)
        except TimeoutError:
            time.sleep(2**attempt)
    raise TimeoutError("the gateway never answered")


def refund(gateway: Gateway, cents: int) -> str:
    return gateway.post("refund", cents)
