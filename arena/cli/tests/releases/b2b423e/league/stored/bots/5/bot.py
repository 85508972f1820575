from pick import pick

class Bot:
    def choose(self, turn):
        return pick(turn)
