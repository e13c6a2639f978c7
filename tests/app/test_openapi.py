"""Every route is described, with examples that run."""

from tests.app.calls import Mine, ok


def examples_of(operation):
    """The path values, the query and the JSON bodies that /docs offers."""
    needed = [each for each in operation.get("parameters", []) if each["required"]]
    values = {each["name"]: next(iter(each["examples"].values()))["value"] for each in needed}
    query = {each["name"]: values[each["name"]] for each in needed if each["in"] == "query"}
    content = operation.get("requestBody", {}).get("content")
    if content is None:
        return values, query, [None]
    return (
        values,
        query,
        content["application/json"]["schema"]["examples"] if "application/json" in content else [],
    )


def test_every_example_runs(api, server):
    ran = 0
    for path, operations in ok(api.get(f"{server.url}/openapi.json"))["paths"].items():
        for method, operation in operations.items():
            assert operation["description"], path
            values, query, bodies = examples_of(operation)
            for body in bodies:
                mine = Mine(api)
                if "security" in operation and "/models/{id}" in path:
                    values["id"] = mine.id
                elif method == "delete" or "/shares/" in path:
                    continue  # it needs something of one's own, which that route's tests make
                url = server.url + path.format(**values)
                answer = api.request(method, url, params=query, json=body, headers=mine.headers)
                assert answer.is_success, (path, answer.text)
                assert b'"error":"' not in answer.content, path
                ran += 1
    assert ran > 30
