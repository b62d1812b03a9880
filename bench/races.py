"""Known kinds of race, each as an ordinary test. Usage: races.py KIND racy|fixed [STAGGER-SECONDS]"""
# mypy: disable-error-code="import"

import base64
import json
import os
import socket
import sys
import threading
import time
import uuid
from collections.abc import Callable
from typing import Any

STAGGER = float(sys.argv[3]) if len(sys.argv) > 3 else 0.1


def port(number: int = 1) -> int:
    return int(os.environ[f"REPROOF_RELAY_PORT_{number}"])


def together(*jobs: Callable[[], object]) -> None:
    threads = [threading.Timer(STAGGER * n, job) for n, job in enumerate(jobs)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def open_redis(number: int = 1) -> Any:
    import redis
    return redis.Redis("127.0.0.1", port(number))


def open_postgres() -> Callable[[str], list[Any]]:
    import psycopg2
    connection = psycopg2.connect(host="127.0.0.1", port=port(), user="postgres", sslmode="disable")
    connection.autocommit = True
    cursor = connection.cursor()

    def run(sql: str) -> list[Any]:
        try:
            cursor.execute(sql)
        except psycopg2.extensions.TransactionRollbackError:
            return []
        return [row[0] for row in cursor] if cursor.description else []
    return run


class Nats:
    """Debian has no NATS client for Python."""

    def __init__(self) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port()), 10)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.lines = self.socket.makefile("rb")
        self.inbox = f"_INBOX.{uuid.uuid4().hex}"
        self.send(f'CONNECT {{"verbose": false, "headers": true}}\r\nSUB {self.inbox} 1')

    def send(self, text: str) -> None:
        self.socket.sendall(f"{text}\r\n".encode())

    def receive(self, until: bytes = b"MSG") -> bytes:
        while not (line := self.lines.readline()).startswith(until):
            assert line, "the connection closed"
        return self.lines.read(int(line.split()[-1]) + 2) if until == b"MSG" else b""

    def request(self, subject: str, body: str, header: str = "") -> Any:
        head = f"NATS/1.0\r\n{header}\r\n"
        self.send(f"HPUB {subject} {self.inbox} {len(head)} {len(head + body)}\r\n{head}{body}")
        return json.loads(self.receive())


def redis_lost_update(fixed: bool) -> bool:
    redis, key = open_redis(), f"n:{uuid.uuid4()}"

    def add() -> None:
        redis.incr(key) if fixed else redis.set(key, int(redis.get(key) or 0) + 1)
    together(add, add)
    return bool(redis.getdel(key) == b"2")


def redis_release_of_anothers_lock(fixed: bool) -> bool:
    a, b, lock = open_redis(), open_redis(), f"lock:{uuid.uuid4()}"
    taken: list[bool] = []

    def work() -> None:
        if not a.set(lock, "a", nx=True, px=300):
            return
        if fixed:
            a.eval("if redis.call('GET', KEYS[1]) == 'a' then redis.call('DEL', KEYS[1]) end", 1, lock)
        elif a.get(lock) == b"a":
            a.delete(lock)

    def take_later() -> None:
        time.sleep(6 * STAGGER)
        taken.append(b.set(lock, "b", nx=True, px=60_000))
    together(work, take_later)
    return not taken[0] or b.getdel(lock) == b"b"


def redis_retry_that_is_not_idempotent(fixed: bool) -> bool:
    from redis import ConnectionError
    redis, key = open_redis(), f"charges:{uuid.uuid4()}"

    def retried(*command: str) -> Any:
        try:
            return redis.execute_command(*command)
        except ConnectionError:
            return redis.execute_command(*command)
    retried("SADD" if fixed else "RPUSH", key, "order-1")
    return bool(retried("SCARD" if fixed else "LLEN", key) == 1)


def postgres_write_skew(fixed: bool) -> bool:
    sql = open_postgres()
    sql("DROP TABLE IF EXISTS rota; CREATE TABLE rota AS VALUES ('ann'), ('bob')")

    def leave(doctor: str) -> None:
        own = open_postgres()
        own(f"BEGIN ISOLATION LEVEL {'SERIALIZABLE' if fixed else 'REPEATABLE READ'}")
        if own("SELECT count(*) FROM rota") == [2]:
            own(f"DELETE FROM rota WHERE column1 = '{doctor}'")
        own("COMMIT")
    together(lambda: leave("ann"), lambda: leave("bob"))
    return sql("SELECT count(*) FROM rota") != [0]


def postgres_check_then_insert(fixed: bool) -> bool:
    sql = open_postgres()
    sql(f"DROP TABLE IF EXISTS users; CREATE TABLE users (email text {'UNIQUE' if fixed else ''})")

    def sign_up() -> None:
        own = open_postgres()
        if not own("SELECT 1 FROM users WHERE email = 'a'"):
            own("INSERT INTO users VALUES ('a') ON CONFLICT DO NOTHING")
    together(sign_up, sign_up)
    return sql("SELECT count(*) FROM users") == [1]


def postgres_read_skew(fixed: bool) -> bool:
    sql = open_postgres()
    sql("DROP TABLE IF EXISTS accounts; CREATE TABLE accounts (id, cents) AS VALUES (1, 50), (2, 50)")
    seen: list[int] = []

    def audit() -> None:
        own = open_postgres()
        own(f"BEGIN ISOLATION LEVEL {'REPEATABLE READ' if fixed else 'READ COMMITTED'}")
        for account in 1, 2:
            seen.extend(own(f"SELECT cents FROM accounts WHERE id = {account}"))
        own("COMMIT")
    together(audit, lambda: sql("UPDATE accounts SET cents = cents + CASE id WHEN 1 THEN -9 ELSE 9 END"))
    return sum(seen) == 100


def postgres_redis_stale_cache_fill(fixed: bool) -> bool:
    sql, cache, key = open_postgres(), open_redis(2), f"price:{uuid.uuid4()}"
    sql("DROP TABLE IF EXISTS prices; CREATE TABLE prices (cents) AS VALUES (1)")

    def read() -> None:
        open_redis(2).set(key, open_postgres()("SELECT cents FROM prices")[0], nx=fixed)

    def write() -> None:
        sql("UPDATE prices SET cents = 2")
        cache.set(key, 2)
    together(read, write)
    return bool(cache.getdel(key) == b"2")


def mongodb_double_claim(fixed: bool) -> bool:
    import pymongo
    jobs = pymongo.MongoClient("127.0.0.1", port(), directConnection=True).races.jobs
    jobs.replace_one({"_id": 1}, {"state": "queued"}, upsert=True)
    claims: list[int] = []

    def claim() -> None:
        if job := jobs.find_one({"state": "queued"}):
            unchanged = job if fixed else {"_id": job["_id"]}
            claims.append(jobs.update_one(unchanged, {"$set": {"state": "claimed"}}).matched_count)
    together(claim, claim)
    return sum(claims) == 1


def nats_lost_update(fixed: bool) -> bool:
    nats, key = Nats(), f"$KV.races.{uuid.uuid4().hex}"
    nats.request("$JS.API.STREAM.CREATE.KV_races", '{"name": "KV_races", "subjects": ["$KV.races.>"]}')
    nats.request(key, "0")

    def read(own: Nats) -> tuple[int, int]:
        entry = own.request("$JS.API.STREAM.MSG.GET.KV_races", json.dumps({"last_by_subj": key}))["message"]
        return int(base64.b64decode(entry["data"])), entry["seq"]

    def add() -> None:
        own = Nats()
        while True:
            count, revision = read(own)
            header = f"Nats-Expected-Last-Subject-Sequence: {revision}\r\n" if fixed else ""
            if "error" not in own.request(key, str(count + 1), header):
                return
    together(add, add)
    return read(nats)[0] == 2


def nats_missed_notification(fixed: bool) -> bool:
    waiter, worker = Nats(), Nats()
    worker.send("SUB start 2\r\nPING")
    worker.receive(b"PONG")

    def work() -> None:
        worker.receive()
        time.sleep(STAGGER)
        worker.send("PUB done 0\r\n\r\nPING")
        worker.receive(b"PONG")
    thread = threading.Thread(target=work)
    thread.start()
    for line in sorted(["PUB start 0\r\n", "SUB done 2"], reverse=fixed):
        waiter.send(line)
    thread.join()
    waiter.send("PING")
    return any(line.startswith(b"MSG") for line in iter(waiter.lines.readline, b"PONG\r\n"))


def redis_busy(fixed: bool) -> bool:
    """No race, but a test that does little else than send requests."""
    redis = open_redis()
    return all(redis.set("busy", n) for n in range(1500))


passed = globals()[sys.argv[1].replace("-", "_")](sys.argv[2] == "fixed")
print("  ok  " if passed else "  FAIL", sys.argv[1])
sys.exit(not passed)
