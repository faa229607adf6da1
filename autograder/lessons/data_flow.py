"""What a statement of a demonstration takes from earlier ones, and what it gives to later ones."""

import ast

from autograder.base.code_analysis import bound_by, in_scope, read_by

_COLLECTING = {"add", "append", "extend", "insert", "setdefault", "update"}


def needed_by(statement: ast.stmt) -> set[str]:
    """The names that it reads, except those that a loop is sure to have set by then."""
    match statement:
        case ast.AugAssign(ast.Name(name)):
            return read_by(statement) | {name}
        case ast.For(target, items, body, []):
            needed, own = read_by(items), bound_by(target)
            for inner in body:
                needed |= needed_by(inner) - own
                own |= bound_by(inner) if isinstance(inner, ast.Assign) else set()
            return needed
    return read_by(statement)


def filled_by(statement: ast.stmt) -> set[str]:
    """The names that it sets, and the collections into which it puts something."""
    names = bound_by(statement)
    for node in in_scope(statement):
        match node:
            case ast.Call(ast.Attribute(collection, method)) if method in _COLLECTING:
                names |= _root(collection)
            case ast.Subscript(collection, _, ast.Store()):
                names |= _root(collection)
    return names


def _root(collection: ast.expr) -> set[str]:
    while isinstance(collection, ast.Subscript):
        collection = collection.value
    return {collection.id} if isinstance(collection, ast.Name) else set()
