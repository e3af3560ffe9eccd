import ipaddress as ip

ns = [ip.ip_network(s, strict=False) for s in ("10.0.0.5/25", "10.0.0.128/25", "192.168.1.0/30")]
print(
    list(ip.collapse_addresses(ns)),
    list(ns[2].hosts()),
    ns[0].overlaps(ns[1]),
    list(ns[0].subnets(new_prefix=26)),
    ns[0][-1] + 1,
    f"{ns[0][1]:#_b}",
    ip.ip_interface("::1/64").network,
    list(ip.summarize_address_range(ns[0][1], ns[0][4])),
)
