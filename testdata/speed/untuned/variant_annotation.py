# Parse VCF-style variant lines, look up the gene each falls in and summarise their effects on proteins.
import bisect
import random
from collections import Counter
from itertools import groupby, product

N = 38000
random.seed(110)
AMINO = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"
CODONS = {"".join(codon): acid for codon, acid in zip(product("TCAG", repeat=3), AMINO)}
COMPLEMENT = str.maketrans("ACGT", "TGCA")

genome = "".join(random.choices("ACGT", k=120000))
genes = [(start, start + 3 * random.randint(60, 300), f"GENE{n}", random.choice("+-")) for n, start in enumerate(range(0, 119000, 1000))]
starts = [gene[0] for gene in genes]


def vcf_lines():
    yield "#CHROM\tPOS\tREF\tALT\tQUAL\tINFO"
    for _ in range(N):
        pos = random.randrange(len(genome))
        alt = random.choice("ACGT".replace(genome[pos], ""))
        quality = "." if pos % 29 == 0 else f"{random.uniform(5, 99):.1f}"
        yield "\t".join(["chr1", str(pos + 1), genome[pos], alt, quality, f"DP={random.randint(2, 90)};AF={random.random():.3f}"])


def effect(pos, alt):
    start, end, name, strand = genes[bisect.bisect_right(starts, pos) - 1]
    if pos >= end:
        return "-", "intergenic"
    offset = (pos - start) % 3
    before = genome[pos - offset:pos - offset + 3]
    after = before[:offset] + alt + before[offset + 1:]
    if strand == "-":
        before, after = before.translate(COMPLEMENT)[::-1], after.translate(COMPLEMENT)[::-1]
    match CODONS[before], CODONS[after]:
        case old, new if old == new:
            return name, "synonymous"
        case ("*", _) | (_, "*"):
            return name, "stop change"
        case _:
            return name, "missense"


calls = []
for line in vcf_lines():
    if line.startswith("#"):
        continue
    _, pos, ref, alt, quality, raw_info = line.split("\t")
    info = dict(item.split("=") for item in raw_info.split(";"))
    if quality != "." and float(quality) >= 20 and int(info["DP"]) >= 10:
        gene, kind = effect(int(pos) - 1, alt)
        calls.append({"gene": gene, "effect": kind, "change": f"{ref}>{alt}", "af": float(info["AF"])})

calls.sort(key=lambda call: (call["gene"], -call["af"]))
burden = {gene: round(sum(c["af"] for c in group if c["effect"] == "stop change"), 3) for gene, group in groupby(calls, key=lambda c: c["gene"])}
print(Counter(c["effect"] for c in calls).most_common(), Counter(c["change"] for c in calls).most_common(2))
print("highest burden:", sorted(burden.items(), key=lambda kv: -kv[1])[:4])
