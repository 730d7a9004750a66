"""Answer each message that can't be served with the error that the protocol prescribes."""

from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

_Codes = lsp.ErrorCodes


class StrictProtocol(LanguageServerProtocol):
    """pygls by itself serves a request that comes too early, and never answers some others."""

    def structure_message(self, data: dict[str, Any]) -> Any:
        """It is called for every object in a message, so the work waits for the whole."""
        return data

    def handle_message(self, message: Any) -> None:
        if not isinstance(message, dict) or message.get("jsonrpc") != self.VERSION:
            id_ = message.get("id") if isinstance(message, dict) else None
            self.refuse(id_, _Codes.InvalidRequest, "this is no JSON-RPC 2.0 message")
        elif "method" not in message:
            super().handle_message(super().structure_message(message))
        elif "id" in message:
            self._request(message)
        elif self._is_serving or message["method"] == lsp.EXIT:
            self._notification(message)

    def refuse(self, id_: object, code: lsp.ErrorCodes, why: str) -> None:
        error = {"code": code.value, "message": why}
        self._send_data({"jsonrpc": self.VERSION, "id": id_, "error": error})

    @property
    def _is_serving(self) -> bool:
        return self._workspace is not None and not self._shutdown

    def _request(self, message: dict[str, Any]) -> None:
        if refusal := self._refusal(message["method"]):
            self.refuse(message["id"], *refusal)
            return
        try:
            request = self._structured(message)
        except JsonRpcException:
            why = f"these are not the parameters of {message['method']}"
            self.refuse(message["id"], _Codes.InvalidParams, why)
        else:
            super().handle_message(request)

    def _refusal(self, method: object) -> tuple[lsp.ErrorCodes, str] | None:
        if not isinstance(method, str):
            return _Codes.InvalidRequest, "the method must be text"
        if self._shutdown:
            return _Codes.InvalidRequest, "the server has been shut down"
        if method == lsp.INITIALIZE:
            return (_Codes.InvalidRequest, "initialize came twice") if self._is_serving else None
        if not self._is_serving:
            return _Codes.ServerNotInitialized, "initialize must come first"
        is_notification = method in lsp.METHOD_TO_TYPES and not self.get_result_type(method)
        if is_notification or not self._knows(method):
            return _Codes.MethodNotFound, f"there is no request called {method}"
        return None

    def _notification(self, message: dict[str, Any]) -> None:
        method = message["method"]
        if isinstance(method, str) and (self._knows(method) or method == lsp.CANCEL_REQUEST):
            super().handle_message(self._structured(message))

    def _knows(self, method: str) -> bool:
        return method in self.fm.features or method in self.fm.builtin_features

    def _structured(self, message: dict[str, Any]) -> Any:
        """Some editors send an empty object where there are no parameters, and some nothing."""
        takes_none = message["method"] in (lsp.SHUTDOWN, lsp.EXIT)
        params = None if takes_none else message.get("params") or {}
        return super().structure_message(message | {"params": params})
