"""The best one-to-one pairing of rows and columns, where few pairs have any weight.

This is the shortest augmenting path method of Crouse (2016), as in SciPy's
`linear_sum_assignment`, which the official scorer calls on a full matrix. SciPy takes longer to
import than a corpus takes to score, and a book's matrix would not fit in memory. Its sparse solver
chooses differently among pairings of equal weight, and that choice can change a score.
"""

from collections.abc import Mapping
from heapq import heappop, heappush
from math import inf

Weights = Mapping[tuple[int, int], float]


def best_pairs(weights: Weights, rows: int, columns: int) -> list[tuple[int, int]]:
    """The (row, column) pairs of the greatest total weight. Weights are positive, or left out."""
    if rows > columns:
        turned = {(column, row): weight for (row, column), weight in weights.items()}
        return [(row, column) for column, row in best_pairs(turned, columns, rows)]
    assignment = _Assignment(weights, rows, columns)
    for row in range(rows):
        assignment.add(row)
    return [pair for pair in enumerate(assignment.column_of) if pair in weights]


def best_total(weights: Weights, rows: int, columns: int) -> float:
    """The weight of the best pairing."""
    return sum(weights[pair] for pair in best_pairs(weights, rows, columns))


class _Assignment:
    """The best pairing of the rows added so far, with the prices that prove it the best."""

    def __init__(self, weights: Weights, rows: int, columns: int) -> None:
        self.edges: list[list[tuple[int, float]]] = [[] for _ in range(rows)]
        for (row, column), weight in weights.items():
            self.edges[row].append((column, weight))
        self.column_of = [-1] * rows
        self.row_of = [-1] * columns
        self.row_price = [0.0] * rows
        self.column_price = [0.0] * columns
        self.spare = 0  # the first free column, where a row goes that gains nothing elsewhere

    def add(self, start: int) -> None:
        while self.row_of[self.spare] >= 0:
            self.spare += 1
        column, came_from, settled = self._shortest_path(start)
        length = settled.pop(column)
        self.row_price[start] += length
        for passed, distance in settled.items():
            self.row_price[self.row_of[passed]] += length - distance
            self.column_price[passed] -= length - distance
        while column >= 0:
            row = self.row_of[column] = came_from[column]
            self.column_of[row], column = column, self.column_of[row]

    def _shortest_path(self, row: int) -> tuple[int, dict[int, int], dict[int, float]]:
        """Dijkstra's search from a row to a free column, through the rows that must make way."""
        distances: dict[int, float] = {}
        came_from: dict[int, int] = {}
        settled: dict[int, float] = {}
        queue: list[tuple[float, bool, int]] = []
        length = 0.0
        while True:
            for column, weight in (*self.edges[row], (self.spare, 0.0)):
                distance = length - weight - self.row_price[row] - self.column_price[column]
                if distance < distances.get(column, inf) and column not in settled:
                    distances[column], came_from[column] = distance, row
                    # SciPy's order on a tie: the first free column, or else the last taken one.
                    taken = self.row_of[column] >= 0
                    heappush(queue, (distance, taken, -column if taken else column))
            while abs(queue[0][2]) in settled:
                heappop(queue)
            length, taken, rank = heappop(queue)
            column = abs(rank)
            settled[column] = length
            if not taken:
                return column, came_from, settled
            row = self.row_of[column]
