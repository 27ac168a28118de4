"""Fit the search ranking weights to the tuning queries: python -m benchmarks.search.weights

The weights maximize the softmax probability of the expected nodes, by gradient ascent with momentum.
"""

import math

from benchmarks.search.scoring import get_rank, load_query_sets
from n8nwright.domain.node_catalog.help_text import split_words
from n8nwright.domain.node_catalog.search.index import SearchIndex
from n8nwright.domain.node_catalog.search.ranking import RankingFeatures, find_candidates
from tests.support.catalog import load_catalog

STEPS, LEARNING_RATE, MOMENTUM, WEIGHT_DECAY = 200, 3.0, 0.9, 0.0003


def iter_examples(index):
    """Yield, for each tuning query, the features by candidate, the features by column, and which candidates are
    expected.
    """
    for name, queries in load_query_sets().items():
        for query, expected in queries.items() if name.startswith("tuning") else ():
            matches = find_candidates(index, split_words(query))
            labels = [get_rank([candidate.document.type], expected) == 1 for candidate in matches]
            if any(labels):
                rows = [candidate.features for candidate in matches]
                yield rows, list(zip(*rows, strict=True)), labels


def fit_weights(training_examples):
    """Return the weights fitted to `training_examples`, rounded to one decimal."""
    weights, velocity = ([0.0] * len(RankingFeatures._fields) for _ in range(2))
    for _ in range(STEPS):
        gradient = [-WEIGHT_DECAY * weight for weight in weights]
        for rows, columns, labels in training_examples:
            scores = [math.exp(math.sumprod(weights, row)) for row in rows]
            total_score, expected_score = sum(scores), math.sumprod(scores, labels)
            residuals = [
                score * (label / expected_score - 1 / total_score) for score, label in zip(scores, labels, strict=True)
            ]
            for index, column in enumerate(columns):
                gradient[index] += math.sumprod(residuals, column) / len(training_examples)
        velocity = [MOMENTUM * old + LEARNING_RATE * new for old, new in zip(velocity, gradient, strict=True)]
        weights = [weight + change for weight, change in zip(weights, velocity, strict=True)]
    return RankingFeatures(*(round(weight, 1) for weight in weights))


if __name__ == "__main__":
    print(fit_weights(list(iter_examples(SearchIndex(load_catalog())))))
