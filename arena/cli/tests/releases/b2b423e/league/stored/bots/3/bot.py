class Bot:
    def choose(self, turn):
        return turn.moves[-1]
