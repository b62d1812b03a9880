"""Sells items whose count is kept in Redis."""
# mypy: disable-error-code="import"

import redis


class Stock:
    def __init__(self, port: int) -> None:
        self._redis = redis.Redis(host="127.0.0.1", port=port)

    def fill(self, item: str, count: int) -> None:
        self._redis.set(f"stock:{item}", count)

    def sell(self, item: str) -> bool:
        """False if none is left."""
        key = f"stock:{item}"
        with self._redis.pipeline() as pipe:
            while True:
                try:
                    pipe.watch(key)
                    left = int(pipe.get(key) or 0)
                    if left == 0:
                        return False
                    pipe.multi()
                    pipe.set(key, left - 1)
                    pipe.execute()
                    return True
                except redis.WatchError:
                    continue
