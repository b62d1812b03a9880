def order(quantity: int, stock: int) -> int:
    if quantity <= 0:
        raise ValueError("order at least one")
    if quantity > stock:
        raise ValueError("out of stock")
    return stock - quantity
