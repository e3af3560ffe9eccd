import operator, random
from collections.abc import Iterator
import more_itertools as mi

def listed(value):
    if isinstance(value, (Iterator, list, tuple, mi.numeric_range, mi.SequenceView)):
        return [listed(item) for item in value]
    return value

n, odd = [3, 1, 4, 1, 5, 9, 2, 6], lambda x: x % 2
random.seed(1)
for call in """
chunked(n, 3); chunked(n, 3, strict=True); ichunked(n, 3); chunked_even(n, 3); batched(n, 5); sliced("abcdefg", 3)
constrained_batches([b"abc", b"de", b"f"], 4); distribute(3, n); divide(3, n); grouper(n, 3, fillvalue=0); partition(odd, n)
split_at(n, lambda x: x == 1); split_before(n, odd); split_after(n, odd); split_into(n, [2, None]); split_when(n, operator.gt)
bucket(n, odd)[1]; unzip([(1, "a"), (2, "b")]); transpose([n, n]); spy(n, 2); peekable(n).peek(); peekable(n)[2:4]; seekable(n).peek()
windowed(n, 3, step=2); sliding_window(n, 6); pairwise(n); triplewise(n); substrings("abc"); stagger("abc"); windowed_complete("abc", 2)
count_cycle("ab", 2); intersperse(0, n, 3); padded(n, 0, 5, True); mark_ends("abc"); repeat_each("ab"); ncycles("ab", 2); take(3, repeat_last([1]))
adjacent(odd, [2, 2, 1, 2]); groupby_transform("aAbB", str.upper, str.lower, "".join); collapse([1, [2, ("x", [3])]]); flatten([n, n])
sort_together([n, "abcdefgh"]); interleave(n, "ab"); interleave_longest("abc", [1]); interleave_evenly([n, "ab"]); roundrobin("abc", "d")
zip_offset(n, "abc", offsets=(0, 1)); zip_broadcast("k", n); value_chain(1, n); dotproduct(n, n); convolve(n, [1, -1]); matmul([[1, 2]], [[3], [4]])
ilen(iter(n)); unique_to_each("abc", "bcd"); consecutive_groups([1, 2, 4]).__next__(); run_length.encode("aabccc"); map_reduce(n, odd, None, sum)
exactly_n(n, 5, odd); is_sorted(n); all_equal("aaa"); all_unique(n); minmax(n); first_true(n, pred=lambda x: x > 4); quantify(n, odd); iequals(n, n)
islice_extended(n, -2, 1, -2); first(n); last(iter(n)); first([]); one(n); one([1]); only([], 7); nth(n, 4); tail(2, n); strictly_n(n, 2)
strip(n, lambda x: x > 2); filter_except(int, ["1", "x"], ValueError); map_except(int, ["1", "x"], ValueError); takewhile_inclusive(odd, n)
unique_everseen(n); unique_justseen("aabba"); unique(n); unique_in_window(n, 3); duplicates_everseen(n); longest_common_prefix(["abc", "abd"])
distinct_permutations([1, 1, 2]); distinct_combinations(n[:4], 2); circular_shifts("abc"); partitions("abc"); set_partitions("abc", 2); powerset("abc")
nth_permutation(n, 3, 17); nth_combination(n, 3, 17); nth_product(5, n, "ab"); product_index((4, "b"), n, "ab"); gray_product("ab", "xy"); derangements(range(3))
random_permutation(n); random_combination(n, 3); random_product(n, n); sample(range(100), 3); always_iterable("text"); always_reversible(iter(n))
locate(n, odd); rlocate(n, odd); replace(n, odd, [0]); numeric_range(0, 1, 0.25); difference(n); SequenceView(n); take(4, iterate(lambda x: 2 * x, 1))
sieve(40); factor(360); totient(36); is_prime(2**61 - 1); polynomial_from_roots([1, 2]); polynomial_eval([1, 2], 3); sum_of_squares(n); running_median(n)
argmax(n); iter_index(n, 1); reshape([n], 4); before_and_after(odd, n); classify_unique("aab"); side_effect(abs, n); iter_except(n[:].pop, IndexError)
""".strip().replace("\n", "; ").split("; "):
    try:
        print(call, listed(eval(call, vars(mi) | globals())))
    except ValueError as e:
        print(call, "ValueError", e)
