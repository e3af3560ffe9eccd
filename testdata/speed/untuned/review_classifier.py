# Train a naive Bayes classifier on product reviews and cross-validate it with a confusion matrix.
import math
import random
import re
import statistics
from collections import Counter, defaultdict
from itertools import chain, pairwise

N = 5200
random.seed(109)
CUES = {"negative": "broke refund awful late flimsy didn't".split(), "neutral": "okay average fine expected basic".split(),
        "positive": "love great sturdy perfect fast très-bien".split()}
FILLER = "the it was and this item box price colour size delivery battery after week really quite my for".split()
STOPWORDS = {"the", "it", "was", "and", "this", "my", "for"}


def review(label):
    words = [random.choice(CUES[label] if roll < 0.15 else CUES[random.choice(list(CUES))] if roll < 0.3 else FILLER)
             for roll in (random.random() for _ in range(random.randint(8, 30)))]
    return " ".join(words).capitalize() + random.choice([".", "!!", " :)"])


def features(text):
    words = [w for w in re.findall(r"[\w']+", text.lower()) if w not in STOPWORDS]
    return list(chain(words, (f"{a}_{b}" for a, b in pairwise(words))))


class NaiveBayes:
    def __init__(self, examples):
        self.priors = Counter(label for _, label in examples)
        self.counts = defaultdict(Counter)
        for tokens, label in examples:
            self.counts[label].update(tokens)
        vocabulary = set().union(*self.counts.values())
        self.totals = {label: counts.total() + len(vocabulary) for label, counts in self.counts.items()}

    def score(self, tokens, label):
        counts, total = self.counts[label], self.totals[label]
        return math.log(self.priors[label]) + sum(math.log((counts[t] + 1) / total) for t in tokens)

    def __call__(self, tokens):
        return max(self.priors, key=lambda label: self.score(tokens, label))


labels = sorted(CUES)
data = [(features(review(label)), label) for label in random.choices(labels, weights=[3, 2, 5], k=N)]
confusion = [[0] * len(labels) for _ in labels]
accuracies = []
for fold in range(5):
    model = NaiveBayes([example for i, example in enumerate(data) if i % 5 != fold])
    results = [(label, model(tokens)) for tokens, label in data[fold::5]]
    for actual, predicted in results:
        confusion[labels.index(actual)][labels.index(predicted)] += 1
    accuracies.append(sum(a == p for a, p in results) / len(results))

print(f"accuracy {statistics.mean(accuracies):.4f} ± {statistics.stdev(accuracies):.4f}")
for label, row in zip(labels, confusion):
    print(label.ljust(10) + "".join(f"{n:7d}" for n in row))
