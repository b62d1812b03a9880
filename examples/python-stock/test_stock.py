"""An ordinary test: it stages no order, and knows of the relay only its port."""

import os
import threading
import unittest

from stock import Stock


class StockTest(unittest.TestCase):
    def test_the_last_item_is_sold_once(self) -> None:
        stock = Stock(int(os.environ["REPROOF_RELAY_PORT"]))
        stock.fill("example-lamp", 1)
        sold: list[bool] = []
        buyers = [threading.Timer(0.1 * n, lambda: sold.append(stock.sell("example-lamp"))) for n in range(2)]
        for buyer in buyers:
            buyer.start()
        for buyer in buyers:
            buyer.join()
        self.assertEqual(sorted(sold), [False, True])
