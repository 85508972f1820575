def pick(turn):
    return turn.moves[len(turn.moves) // 2]
