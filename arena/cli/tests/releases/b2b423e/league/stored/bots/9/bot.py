class Bot:
    def choose(self, turn):
        return 0
