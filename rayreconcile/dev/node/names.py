"""The cluster's DNS server. It knows Services only, and asks nobody else."""

import asyncio
import socket
from contextlib import suppress

from dns import exception, flags, message, rcode, rdatatype, rrset

from rayreconcile.dev.node.network import NODE_ADDRESS
from rayreconcile.dev.node.services import Services


async def serve_names(services: Services) -> None:
    loop = asyncio.get_running_loop()
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind((NODE_ADDRESS, 53))
        server.setblocking(False)
        while True:
            query, client = await loop.sock_recvfrom(server, 4096)
            with suppress(exception.DNSException, OSError):
                await loop.sock_sendto(server, answer(query, services), client)


def answer(query: bytes, services: Services) -> bytes:
    reply = message.make_response(message.from_wire(query), recursion_available=True)
    reply.flags |= flags.AA
    for question in reply.question:
        addresses = services.resolve(question.name.to_text(omit_final_dot=True).lower())
        if not addresses:
            reply.set_rcode(rcode.NXDOMAIN)
        elif question.rdtype == rdatatype.A:
            reply.answer.append(rrset.from_text_list(question.name, 0, "IN", "A", addresses))
    return reply.to_wire()
