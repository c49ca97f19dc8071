from shop import billing
from shop.gateway import Gateway


class Cart:
    def __init__(self) -> None:
        self.prices: list[int] = []
        self.percent_off = 0

    def add(self, cents: int) -> None:
        self.prices.append(cents)

    def total(self) -> int:
        """The sum of the prices, less the discount, rounded down."""
        return sum(self.prices) * (100 - self.percent_off) // 100

    def checkout(self, gateway: Gateway) -> str:
        return billing.charge_card(gateway, self.total())
