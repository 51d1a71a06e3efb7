"""A stand-in for Serve's part of the dashboard. `tests/ray/test_service.py` compares it with real Ray."""

from dataclasses import dataclass, field

from aiohttp import web

from tests.support.dashboard import route

PATH = "/api/serve/applications/"


@dataclass
class Serve:
    status: str = "RUNNING"
    """Of every application."""
    message: str = ""
    echoes: bool = True
    """False for a Ray from before `config_id`."""
    config: dict | None = None
    received: list = field(default_factory=list)

    def put(self, body) -> tuple[int, str]:
        self.received.append(body)
        applications = body.get("applications")
        if not isinstance(applications, list):
            return 400, "1 validation error for ServeDeploySchema\napplications"
        if len({each.get("name") for each in applications}) < len(applications):
            return 400, "1 validation error for ServeDeploySchema\nFound multiple configs for one application"
        self.config = body
        return 200, ""

    def get(self) -> dict:
        if self.config is None:
            return {"applications": {}, "target_capacity": None}
        echo = {"applied_config_id": self.config.get("config_id")} if self.echoes else {}
        applications = {
            each.get("name", "default"): self._describe(each) for each in self.config["applications"]
        }
        return {"applications": applications, "target_capacity": self.config.get("target_capacity"), **echo}

    def _describe(self, config):
        deployments = {
            each["name"]: {"status": "HEALTHY", "message": ""} for each in config.get("deployments", [])
        }
        return {
            "status": self.status,
            "message": self.message,
            "deployments": deployments,
            "deployed_app_config": config,
        }


def serve_of(head) -> Serve:
    return head.state.setdefault("serve", Serve())


def keep_to_usual_ports(head):
    def refuse_others(request):
        return None if request.url.port in (8000, 8265) else web.Response(status=502, text="nothing listens")

    head.override = refuse_others


@route("GET", PATH)
async def _read(head, request):
    return web.json_response(serve_of(head).get())


@route("PUT", PATH)
async def _write(head, request):
    code, text = serve_of(head).put(await request.json())
    return web.Response(status=code, text=text)


@route("GET", "/-/healthz")
async def _proxy_health(head, request):
    if serve_of(head).config is None:
        return web.Response(status=502, text="no proxy listens yet")
    return web.Response(text="success")
