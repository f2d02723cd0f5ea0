import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.literal import literal_clusters
from core.explain import clustering
from core.explain.clustering import UNCLUSTERED, choose_threshold, find_clusters, greedy_clusters


def blobs(rows, seed, noise=0.3, kinds=3):
    rng = np.random.default_rng(seed)
    kind = rng.integers(kinds, size=rows)
    return rng.normal(size=(kinds, 20))[kind] + rng.normal(0, noise, (rows, 20)), kind


def word_for_word(vectors, threshold, smallest):
    correlations, left, labels = np.corrcoef(vectors), list(range(len(vectors))), np.full(len(vectors), UNCLUSTERED)
    while len(left) > 1:
        best, *cluster = max((correlations[a, b], a, b) for a in left for b in left if a < b)
        if best < threshold:
            break
        while left := [row for row in left if row not in cluster]:
            best, row = max((correlations[row, cluster].min(), row) for row in left)
            if best < threshold:
                break
            cluster.append(row)
        if len(cluster) >= smallest:
            labels[cluster] = labels.max() + 1
    return labels


@given(st.integers(2, 40), st.integers(0, 999), st.floats(-0.5, 0.99), st.integers(1, 8), st.floats(0.1, 2))
def test_equals_the_algorithm_word_for_word(rows, seed, threshold, smallest, noise):
    vectors, _ = blobs(rows, seed, noise)
    expected = word_for_word(vectors, threshold, smallest).tolist()
    assert greedy_clusters(vectors, threshold, smallest).tolist() == expected
    assert literal_clusters(vectors, threshold, smallest).tolist() == expected


@given(st.integers(90, 500), st.integers(0, 999), st.floats(-0.3, 0.9), st.floats(0.3, 1.5))
def test_equals_the_literal_algorithm_beyond_one_block_and_one_shortlist(rows, seed, threshold, noise):
    vectors, _ = blobs(rows, seed, noise)
    assert np.array_equal(greedy_clusters(vectors, threshold, 5), literal_clusters(vectors, threshold, 5))


def test_holds_no_square_matrix():
    vectors, _ = blobs(4000, 0)
    tracemalloc.start()
    greedy_clusters(vectors, 0.5, 11)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(vectors) ** 2  # not even one byte a pair


def test_nine_in_ten_pairs_reach_the_threshold():
    vectors, _ = blobs(500, 0, noise=1)
    assert (np.corrcoef(vectors) >= choose_threshold(vectors, np.random.default_rng(0))).mean() == pytest.approx(
        0.9, abs=0.015
    )


def test_a_nearly_linear_member_is_one_cluster():
    assert not find_clusters(blobs(500, 0, noise=0.02, kinds=1)[0])[0].any()


@pytest.mark.parametrize("method", ["greedy", "kmeans"])
@pytest.mark.parametrize("vectors", [np.zeros((200, 4)), np.ones((200, 1)), np.tile([1.0, 5, 2], (200, 1))])
def test_flat_and_identical_vectors_are_one_cluster(method, vectors):
    assert not find_clusters(vectors, method)[0].any()


def test_rows_beyond_the_sample_join_a_cluster_of_their_kind_or_none(monkeypatch):
    monkeypatch.setattr(clustering, "MOST_CLUSTERED", 300)
    vectors, kind = blobs(3000, 1)
    vectors[0] = np.random.default_rng(5).normal(size=20)
    labels, _ = find_clusters(vectors, "kmeans")
    assert labels[0] == UNCLUSTERED and (labels != UNCLUSTERED).mean() > 0.85
    assert all(len(set(kind[labels == label])) == 1 for label in range(labels.max() + 1))
