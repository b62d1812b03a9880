import socketserver
import sys
import threading

from reproof import Relay, start_relay

from billing import Billing

failures: list[str] = []


def check(name: str, actual: object, expected: object) -> None:
    if actual == expected:
        print(f"  ok   {name}")
    else:
        print(f"  FAIL {name}: got {actual}, expected {expected}")
        failures.append(name)


class Bank(socketserver.StreamRequestHandler):
    paid: set[str] = set()

    def handle(self) -> None:
        verb, order, *_ = self.rfile.readline().decode().split()
        if verb == "CHARGE":
            self.paid.add(order)
            self.wfile.write(b"OK\n")
        else:
            self.wfile.write(b"PAID\n" if order in self.paid else b"UNPAID\n")


def lost_reply(relay: Relay, billing: Billing) -> None:
    with relay.count(verb="CHARGE") as charges, relay.arm("close", verb="OK", limit=1) as cut:
        check("the order is paid in spite of the lost reply", billing.charge("order-1", 500), True)
        cut.wait_for(1)
    check("a charge whose reply is lost is sent once", charges.read().matched, 1)


def free_order(relay: Relay, billing: Billing) -> None:
    # A count of 0 would also result if the service went round the relay.
    with relay.count(subject="CHARGE order-2 *") as free, relay.count(subject="CHARGE order-3 *") as priced:
        check("a free order counts as paid", billing.charge("order-2", 0), True)
        billing.charge("order-3", 500)
    check("control, a priced order crosses the relay", priced.read().matched, 1)
    check("a free order never reaches the bank", free.read().matched, 0)


def main() -> int:
    bank = socketserver.TCPServer(("127.0.0.1", 0), Bank)
    threading.Thread(target=bank.serve_forever, daemon=True).start()
    with start_relay("lines", f"127.0.0.1:{bank.server_address[1]}") as relay:
        billing = Billing(relay.host, relay.port)
        lost_reply(relay, billing)
        free_order(relay, billing)
    print("billing smoke finished")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
