"""Two clients each add 1 to a counter in Redis, 100 ms apart."""
import os
import socket
import threading
import time


def send(*commands: str) -> str:
    """Gives the last reply. In a command, {} stands for the reply before it plus 1."""
    reply = "0"
    with socket.create_connection(("127.0.0.1", int(os.environ["REPROOF_RELAY_PORT"]))) as connection:
        replies = connection.makefile()
        for command in commands:
            connection.sendall(command.format(int(reply) + 1).encode() + b"\r\n")
            reply = replies.readline().strip()
            if reply.startswith("$"):
                reply = replies.readline().strip()
    return reply


send("SET n 0")
clients = [threading.Thread(target=send, args=("GET n", "SET n {}")) for _ in range(2)]
for client in clients:
    client.start()
    time.sleep(0.1)
for client in clients:
    client.join()
assert send("GET n") == "2", "no update is lost"
