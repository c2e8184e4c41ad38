from otherwords.cli.groups import group

app = group(__name__, "Build and query n-gram language models.")
