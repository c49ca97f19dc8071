class Gateway:
    """Stands in for a payment service."""

    def post(self, action: str, cents: int) -> str:
        return f"{action} {cents}"
