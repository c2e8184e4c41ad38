from otherwords.cli.groups import group

app = group(__name__, "Train a model, from raw files to a model folder.")
