import socketserver
import sys
import threading

from billing import Billing
from relay import Relay, start_relay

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
    relay.arm("charges", "count", verb="CHARGE")
    relay.arm("cut", "close", direction="downstream", verb="OK", limit=1)
    check("the order is paid in spite of the lost reply", billing.charge("order-1", 500), True)
    relay.wait_for("cut", 1)
    relay.disarm("cut")
    check("a charge whose reply is lost is sent once", relay.disarm("charges"), 1)


def free_order(relay: Relay, billing: Billing) -> None:
    relay.arm("free", "count", subject="CHARGE order-2 *")
    # A count of 0 would also result if the service went round the relay.
    relay.arm("priced", "count", subject="CHARGE order-3 *")
    check("a free order counts as paid", billing.charge("order-2", 0), True)
    billing.charge("order-3", 500)
    check("control, a priced order crosses the relay", relay.disarm("priced"), 1)
    check("a free order never reaches the bank", relay.disarm("free"), 0)


def main() -> int:
    bank = socketserver.TCPServer(("127.0.0.1", 0), Bank)
    threading.Thread(target=bank.serve_forever, daemon=True).start()
    with start_relay("lines", f"127.0.0.1:{bank.server_address[1]}") as relay:
        billing = Billing(*relay.address)
        lost_reply(relay, billing)
        free_order(relay, billing)
    print("billing smoke finished")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
