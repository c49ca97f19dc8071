from shop import billing, gateway


def test_a_charge_gives_a_receipt():
    assert billing.charge_card(gateway.Gateway(), 250) == "charge 250"
