import copy
from ipaddress import *
def attempt(f, *a, **k):
    try: print(repr(f(*a, **k)))
    except Exception as e: print(type(e).__name__, e)
def facts(x): return [n for n in "private global multicast reserved loopback link_local unspecified".split() if getattr(x, "is_" + n)]
for text in "10.1.2.3 8.8.8.8 100.64.0.1 192.0.0.9 224.0.0.1 255.255.255.255 0.0.0.0 127.0.0.1 :: ::1 1:0:0:2:0:0:0:3 1:0:2:3:4:5:6:7 fe80::1%eth0 ::ffff:10.0.0.1 2001:db8:: 2606:4700::1111 ff02::1 1::".split():
    a = ip_address(text); print(repr(a), int(a), a.packed, "%" in text or a.reverse_pointer, facts(a), f"{a:#_n} {a:X} {a:>20s}", copy.deepcopy(a) == a, "%" in text or a.exploded)
for bad in ["", "1.2.3", "1..2.3", "1.2.3.a", "1.2.3.1000", "01.2.3.4", "1.2.3.256", "1.2.3.4/8", -1, 2**32, b"x"]: attempt(IPv4Address, bad)
for bad in ["1:2", "1:2:3", "1::2::3", ":::", ":1::2", "1::2:", "1:2:3:4::5:6:7:8", "1:2:3:4:5:6:7:8:9:a", "g::", "12345::", "::1.2.3", "::%"]: attempt(IPv6Address, bad)
for text in ["10.0.0.0/30", "10.0.0.0/255.255.255.254", "10.0.0.0/0.0.0.3", "8.8.8.8", ("100.64.0.0", 29), "2001:db8::/126"]:
    n = ip_network(text); print(repr(n), n.netmask, n.with_hostmask, n.broadcast_address, n.num_addresses, list(n.hosts()), n[-1], facts(n), n.exploded, list(n.subnets()), n.supernet(2))
n, m = ip_network("10.0.0.0/24"), ip_network("10.0.0.77/26", strict=False)
print(m.subnet_of(n), n.subnet_of(m), n.supernet_of(m), n.overlaps(m), m in n, ip_address("10.0.0.9") + 300 in n, list(n.address_exclude(m)), sorted([m, n]), len({n, ip_network("10.0.0.0/24")}))
print(list(summarize_address_range(ip_address("0.0.0.0"), ip_address("0.0.1.4"))), list(collapse_addresses([m, ip_network("10.0.0.0/26"), ip_address("10.0.0.128"), ip_address("10.0.0.129")])))
i = ip_interface("10.0.0.5/24"); print(repr(i), i.ip, i.network, i.with_netmask, i == i.ip, i in n, i.is_private, ip_address("2002:102:304::").sixtofour)
for f in [lambda: ip_address("x"), lambda: ip_network("10.0.0.1/8"), lambda: IPv4Network("10.0.0.0/33"), lambda: IPv4Network("10.0.0.0/255.0.255.0"), lambda: n[256], lambda: list(n.subnets(new_prefix=8)),
          lambda: list(n.subnets(9)), lambda: n.supernet(25), lambda: ip_address("::") < ip_address(1), lambda: n < i, lambda: list(m.address_exclude(n))]: attempt(f)
