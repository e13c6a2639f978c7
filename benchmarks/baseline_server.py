"""The obvious way to serve a trace: FastAPI, PyTorch hooks and `tolist()`."""

from typing import Any

import torch
from fastapi import FastAPI

from cnncore import Network

from .networks import ARCHITECTURES, twin

torch.set_num_threads(1)
app = FastAPI()
MODULES = {name: twin(Network.build(architecture)) for name, architecture in ARCHITECTURES.items()}


@app.post("/{name}")
def trace(name: str, body: dict[str, Any]):  # noqa: ANN201 (a return type would make it validate)
    module, outputs = MODULES[name], {}

    def keep(layer: torch.nn.Module, inputs: object, output: torch.Tensor) -> None:
        output.retain_grad()
        outputs[layer] = output

    hooks = [layer.register_forward_hook(keep) for layer in module.children()]
    x = torch.tensor([body["input"]], requires_grad=True)
    module.zero_grad()
    loss = torch.nn.functional.cross_entropy(module(x), torch.tensor([body["target"]]))
    loss.backward()
    for hook in hooks:
        hook.remove()
    layers = [
        {
            "activation": output[0].tolist(),
            "gradient": output.grad[0].tolist(),
            "parameters": {key: each.tolist() for key, each in layer.named_parameters()},
            "parameter_gradients": {
                key: each.grad.tolist() for key, each in layer.named_parameters()
            },
        }
        for layer, output in outputs.items()
    ]
    return {
        "loss": loss.item(),
        "input": body["input"],
        "input_gradient": x.grad[0].tolist(),
        "layers": layers,
    }
