"""A card game with hidden hands: follow suit, and take the most tricks."""

from __future__ import annotations

from random import Random
from typing import Any

DECK = [rank + suit for suit in "CH" for rank in "23456789"]


class Game:
    def __init__(self, players: int = 2) -> None:
        if not 2 <= players <= 3:
            raise ValueError("it takes 2 or 3 players")
        self.seats = players
        self.hands: list[list[str]] = [[] for _ in range(players)]
        self.dealt = 0
        self.played: list[str] = []
        self.leader = 0
        self.tricks = [0] * players

    def trick(self) -> list[str]:
        return self.played[self.seats * sum(self.tricks) :]

    def to_move(self) -> int | None:
        is_dealing = self.dealt < 5 * self.seats
        return None if is_dealing else (self.leader + len(self.trick())) % self.seats

    def chances(self) -> list[str]:
        return [card for card in DECK if not any(card in hand for hand in self.hands)]

    def seen_by(self) -> list[int]:
        return [self.dealt % self.seats]

    def moves(self, seat: int) -> list[str]:
        hand, trick = sorted(self.hands[seat]), self.trick()
        return [card for card in hand if trick and card[1] == trick[0][1]] or hand

    def play(self, move: str) -> None:
        seat = self.to_move()
        if seat is None:
            self.hands[self.dealt % self.seats].append(move)
            self.dealt += 1
            return
        self.hands[seat].remove(move)
        self.played.append(move)
        trick = self.trick()
        if len(trick) == self.seats:
            best = max(card for card in trick if card[1] == trick[0][1])
            self.leader = (self.leader + trick.index(best)) % self.seats
            self.tricks[self.leader] += 1

    def scores(self) -> list[float] | None:
        if sum(self.tricks) < 5:
            return None
        best = max(self.tricks)
        return [(count == best) / self.tricks.count(best) for count in self.tricks]

    def points(self, seat: int) -> int:
        return self.tricks[seat]

    def view(self, seat: int) -> dict[str, Any]:
        return {
            "hand": sorted(self.hands[seat]),
            "hand_sizes": [len(hand) for hand in self.hands],
            "played": self.played,
            "leader": self.leader,
            "tricks": self.tricks,
        }

    def from_view(self, view: Any, seat: int, random: Random) -> None:
        self.played, self.tricks = list(view["played"]), list(view["tricks"])
        self.leader, self.dealt = view["leader"], 5 * self.seats
        unseen = [card for card in DECK if card not in view["hand"] + self.played]
        random.shuffle(unseen)
        for other, size in enumerate(view["hand_sizes"]):
            is_own = other == seat
            self.hands[other] = (
                list(view["hand"]) if is_own else [unseen.pop() for _ in range(size)]
            )

    def observation(self, seat: int) -> list[bool]:
        piles = self.hands[seat], self.played, self.trick()
        return [card in pile for pile in piles for card in DECK]

    def actions(self) -> list[str]:
        return DECK
