"""Qdrant's REST routes over its embedded engine, so that the real client's requests are made and validated.

It is as strict as Qdrant Cloud: a field that is filtered or grouped by needs an index of the right type.
"""

import collections

from qdrant_client import QdrantClient, models

from tests.support.servers import Server, as_json

_DONE = {"operation_id": 0, "status": "completed"}
_MOST_INDEXES = 100
_LARGEST_REQUEST = 32 * 2**20


class Refusal(Exception):
    """A status and a message."""


class QdrantServer(Server):
    def __init__(self, key):
        super().__init__()
        self._key, self._engine = key, QdrantClient(":memory:")
        self.indexes = collections.defaultdict(dict)
        """For each collection, the types of its indexed fields."""
        self.strict = True
        self.read_only = False
        """Whether the key may only read."""

    def answer(self, request):
        assert request.headers["api-key"] == self._key
        assert len(request.body) <= _LARGEST_REQUEST
        try:
            return as_json({"result": self._result(request), "status": "ok", "time": 0})
        except Refusal as refusal:
            status, message = refusal.args
            return as_json({"status": {"error": message}, "time": 0}, status)

    def _result(self, request):
        engine, route = self._engine, request.path.strip("/").split("/")
        if self.read_only and (request.method in ("PUT", "DELETE") or route[-1] == "delete"):
            raise Refusal(403, "Forbidden: Global manage access is required")
        match request.method, route:
            case "GET", ["collections"]:
                return engine.get_collections().model_dump()
            case "GET", ["collections", name, "exists"]:
                return {"exists": engine.collection_exists(name)}
            case "PUT", ["collections", name]:
                if engine.collection_exists(name):
                    raise Refusal(409, f"Wrong input: Collection `{name}` already exists!")
                body = models.CreateCollection(**request.json)
                return engine.create_collection(name, body.vectors, body.sparse_vectors)
            case "DELETE", ["collections", name]:
                self.indexes.pop(name, None)
                return engine.delete_collection(name)
            case _, ["collections", name, *rest]:
                if not engine.collection_exists(name):
                    raise Refusal(404, f"Not found: Collection `{name}` doesn't exist!")
                return self._in_collection(request, name, "/".join(rest))
        raise AssertionError("no such route")

    def _in_collection(self, request, name, route):
        engine = self._engine
        if request.body and self.strict:
            self._require_indexes(name, request.json)
        match request.method, route:
            case "GET", "":
                schema = {field: {"data_type": kind, "points": 0} for field, kind in self.indexes[name].items()}
                return {**engine.get_collection(name).model_dump(), "payload_schema": schema}
            case "PUT", "index":
                body = models.CreateFieldIndex(**request.json)
                self.indexes[name][body.field_name] = body.field_schema.value
                assert len(self.indexes[name]) <= _MOST_INDEXES
                return _DONE
            case "PUT", "points":
                return engine.upsert(name, models.PointsList(**request.json).points) and _DONE
            case "POST", "points/delete":
                return engine.delete(name, models.PointIdsList(**request.json)) and _DONE
            case "POST", "points":
                body = models.PointRequest(**request.json)
                return [x.model_dump() for x in engine.retrieve(name, body.ids, body.with_payload, body.with_vector)]
            case "POST", "points/scroll":
                body = models.ScrollRequest(**request.json)
                points, offset = engine.scroll(name, body.filter, limit=body.limit, offset=body.offset)
                return {"points": [point.model_dump() for point in points], "next_page_offset": offset}
            case "POST", "points/query":
                body = models.QueryRequest(**request.json)
                found = engine.query_points(name, body.query, body.using, query_filter=body.filter, limit=body.limit)
                return found.model_dump()
            case "POST", "points/query/groups":
                body = models.QueryGroupsRequest(**request.json)
                sizes = {"limit": body.limit, "group_size": body.group_size}
                return engine.query_points_groups(name, body.group_by, body.query, body.using, **sizes).model_dump()
        raise AssertionError("no such route")

    def _require_indexes(self, name, body):
        needs = [*_conditions([body.get("filter"), body.get("prefetch")])]
        needs += [(body["group_by"], ("keyword", "integer", "uuid", "bool"))] if "group_by" in body else []
        for field, kinds in needs:
            if self.indexes[name].get(field) not in kinds:
                raise Refusal(400, f'Bad request: Index required but not found for "{field}"')


def _conditions(value):
    """Each field in a filter, however deep, with the types of index that serve its condition."""
    if isinstance(value, dict) and "key" in value:
        matched = value.get("match") or {}
        sample = next(iter(matched.get("any") or [matched.get("value")]))
        by_value = {str: ("keyword", "uuid"), int: ("integer",), bool: ("bool",)}
        yield value["key"], ("integer", "float") if value.get("range") else by_value[type(sample)]
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _conditions(inner)
