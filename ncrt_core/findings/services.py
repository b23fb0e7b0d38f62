"""What is known of networks in general, from IANA's registries."""

from ncrt_core.io.names import compact

TCP, UDP = "tcp", "udp"
PROTOCOL_NUMBERS = {"6": TCP, "17": UDP}

# What any host does by itself, whoever is using it.
HOUSEKEEPING = {
    53: "DNS",
    67: "DHCP",
    68: "DHCP",
    123: "NTP",
    137: "NetBIOS",
    138: "NetBIOS",
    546: "DHCP",
    547: "DHCP",
    1900: "SSDP",
    3702: "WS-Discovery",
    5353: "mDNS",
    5355: "LLMNR",
}
WEB_PORTS = (80, 443)
# Services that an attack may be named after, by the words for them.
NAMED_SERVICES = {
    "FTP": (("ftp",), (20, 21)),
    "SSH": (("ssh",), (22,)),
    "Telnet": (("telnet",), (23, 2323)),
    "SMTP": (("smtp",), (25, 465, 587)),
    "HTTP": (("http", "web"), (80, 443, 8000, 8080, 8443)),
    "SMB": (("smb",), (139, 445)),
    "RDP": (("rdp",), (3389,)),
}
FIRST_UNPRIVILEGED_PORT = 1024
FIRST_EPHEMERAL_PORT = 32768  # Linux's; other systems start higher
PADDING = 6  # bytes: Ethernet fills a bare TCP segment's frame, and some exporters count that
BARE_SEGMENT = 60  # bytes of IP and TCP headers, with a SYN's options


def services_named(label: str) -> list[str]:
    return [
        name
        for name, (words, _) in NAMED_SERVICES.items()
        if any(w in compact(label) for w in words)
    ]
