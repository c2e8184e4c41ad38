from otherwords.cli.groups import group

app = group(__name__, "Prepare training data.")
