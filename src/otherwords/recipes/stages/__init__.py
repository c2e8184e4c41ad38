"""The general kinds of stage. The kind `train-phrase` is the module `train_phrase`."""
