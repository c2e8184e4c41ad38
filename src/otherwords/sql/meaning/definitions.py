"""The meaning of DDL and of transaction control. These are about objects, so names are kept as written."""

from sqlglot import exp

from otherwords.sql.meaning.queries import leftovers, read_query
from otherwords.sql.meaning.scope import Scope
from otherwords.sql.meaning.statements import Definition
from otherwords.sql.meaning.terms import Unknown

_CONTROL = {
    "transaction": "starts a transaction",
    "commit": "commits the transaction",
    "rollback": "rolls the transaction back",
}
_CONSTRAINTS = {
    "primarykeycolumnconstraint": "the primary key",
    "uniquecolumnconstraint": "unique",
    "autoincrementcolumnconstraint": "numbered automatically",
    "generatedasidentitycolumnconstraint": "numbered automatically",
}


def read_definition(tree: exp.Expr, scope: Scope) -> Definition | None:
    if tree.key in _CONTROL and not any(tree.args.values()):
        return Definition(gloss=_CONTROL[tree.key])
    reader = _Reader(scope)
    read = {
        "create": reader.create,
        "drop": reader.drop,
        "alter": reader.alter,
        "truncatetable": reader.truncate,
    }
    gloss = read[tree.key](tree) if tree.key in read else None
    if gloss is None:
        return None
    query = read_query(tree.expression, scope) if isinstance(tree.args.get("expression"), exp.Query) else None
    return Definition(gloss=gloss, names=tuple(reader.names), query=query, unknown=tuple(reader.unknown))


class _Reader:
    def __init__(self, scope: Scope):
        self.scope = scope
        self.names: list[str] = []
        self.unknown: list[Unknown] = []

    def name(self, *nodes: exp.Expr) -> str:
        """Fields for the names of these objects."""
        start = len(self.names)
        self.names += [node.name or self.scope.unknown(node).sql for node in nodes]
        return ", ".join(f"{{{i}}}" for i in range(start, len(self.names)))

    def create(self, tree: exp.Expr) -> str | None:
        kind, target = tree.text("kind").lower(), tree.this
        if kind not in ("table", "view", "index", "schema", "database"):
            return None
        understood = {"this", "kind", "replace", "unique", "exists", "properties", "concurrently"}
        self.unknown += leftovers(
            tree,
            understood | ({"expression"} if isinstance(tree.expression, exp.Query) else set()),
            self.scope,
        )
        for item in tree.args["properties"].expressions if tree.args.get("properties") else ():
            if item.key in ("temporaryproperty", "materializedproperty"):
                kind = f"{item.key.removesuffix('property')} {kind}"
            else:
                self.unknown.append(self.scope.unknown(item))
        verb = "creates or replaces" if tree.args.get("replace") else "creates"
        if isinstance(target, exp.Index):
            parameters = target.args["params"]
            self.unknown += leftovers(parameters, {"columns", "using"}, self.scope)
            article = "a unique" if tree.args.get("unique") else "an"
            index = f"{article} index {self.name(target) if target.this else ''}"
            keys = [
                key.this if key.this.key == "column" else self.computed(key.this)
                for key in parameters.args["columns"]
            ]
            gloss = (
                f"{verb} {index.strip()} on {self.name(*keys)} in the table {self.name(target.args['table'])}"
            )
        elif isinstance(target, exp.Schema):
            gloss = f"{verb} the {kind} {self.name(target.this)} with {self.parts(target.expressions)}"
        else:
            gloss = f"{verb} the {kind} {self.name(target if target.name else target.args['db'])}"
        return gloss + (", unless it exists" if tree.args.get("exists") else "")

    def computed(self, node: exp.Expr) -> exp.Expr:
        self.unknown.append(self.scope.unknown(node))
        return exp.Var(this=self.unknown[-1].sql)

    def parts(self, nodes: list[exp.Expr]) -> str:
        columns = [self.column(node) for node in nodes if node.key in ("columndef", "identifier")]
        rules = [self.rule(node) for node in nodes if node.key not in ("columndef", "identifier")]
        listed = [f"the column{'s' * (len(columns) > 1)} {', '.join(columns)}"] if columns else []
        return "; ".join(listed + [rule for rule in rules if rule])

    def column(self, node: exp.Expr) -> str:
        name = self.name(node)
        traits = (
            [self.name(exp.Var(this=node.args["kind"].sql(self.scope.dialect)))]
            if node.args.get("kind")
            else []
        )
        traits += [
            self.rule(constraint.args.get("kind") or constraint)
            for constraint in node.args.get("constraints") or ()
        ]
        return f"{name} ({', '.join(filter(None, traits))})" if any(traits) else name

    def rule(self, node: exp.Expr) -> str:
        if node.key in ("constraint", "addconstraint"):
            return "; ".join(filter(None, map(self.rule, node.expressions)))
        if isinstance(node, exp.NotNullColumnConstraint):
            return "optional" if node.args.get("allow_null") else "required"
        if isinstance(node, exp.DefaultColumnConstraint):
            return f"{self.name(exp.Var(this=self.scope.unknown(node.this).sql))} by default"
        if isinstance(node, exp.PrimaryKey):
            return f"the primary key {self.name(*node.expressions)}"
        if isinstance(node, exp.UniqueColumnConstraint) and node.this:
            return f"a unique key on {self.name(*node.this.expressions)}"
        if isinstance(node, exp.ForeignKey) and node.args.get("reference"):
            return f"the foreign key {self.name(*node.expressions)}, {self.rule(node.args['reference'])}"
        if isinstance(node, exp.Reference):
            self.unknown += leftovers(node, {"this"}, self.scope)
            return f"referring to {self.name(node.this.find(exp.Table))}"
        if node.key not in _CONSTRAINTS:
            self.unknown.append(self.scope.unknown(node))
        return _CONSTRAINTS.get(node.key, "")

    def drop(self, tree: exp.Expr) -> str:
        targets, kind = tree.args.get("tables") or [tree.this], tree.text("kind").lower()
        gloss = f"deletes the {kind}{'s' * (len(targets) > 1)} {self.name(*targets)}"
        gloss += " with all the data" * (kind in ("table", "column", "database"))
        gloss += ", and everything that depends on it" * bool(tree.args.get("cascade"))
        return gloss + ", if there is one" * bool(tree.args.get("exists"))

    def truncate(self, tree: exp.Expr) -> str:
        self.unknown += leftovers(tree, {"expressions"}, self.scope)
        return f"deletes every row of {self.name(*tree.expressions)}"

    def alter(self, tree: exp.Expr) -> str | None:
        table = self.name(tree.this)
        actions = [self.action(action) for action in tree.args.get("actions") or ()]
        return (
            f"changes the {tree.text('kind').lower()} {table}: it {' and '.join(actions)}"
            if actions and all(actions)
            else None
        )

    def action(self, node: exp.Expr) -> str:
        if isinstance(node, exp.ColumnDef):
            return f"adds the column {self.column(node)}"
        if isinstance(node, exp.Drop):
            return self.drop(node)
        if isinstance(node, exp.RenameColumn):
            return f"renames the column {self.name(node.this)} to {self.name(node.args['to'])}"
        if isinstance(node, exp.AlterRename):
            return f"renames it to {self.name(node.this)}"
        if isinstance(node, exp.AlterColumn) and node.args.get("dtype") and not node.args.get("using"):
            kind = exp.Var(this=node.args["dtype"].sql(self.scope.dialect))
            return f"gives the column {self.name(node)} the type {self.name(kind)}"
        rule = self.rule(node) if isinstance(node, exp.AddConstraint) else ""
        return rule and f"adds {rule}"
