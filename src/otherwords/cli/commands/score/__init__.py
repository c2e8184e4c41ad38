from otherwords.cli.groups import group

app = group(__name__, "Score predictions against gold data.")
