package detectors;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;

/** Serves the endpoints with Vert.x, and calls each once. The argument is the file that lists them. */
public final class VertxService {
    private VertxService() {}

    public static void main(String[] args) throws Exception {
        Endpoints endpoints = new Endpoints(Path.of(args[0]));
        Vertx vertx = Vertx.vertx();
        try {
            HttpServer server = vertx.createHttpServer()
                    .requestHandler(request -> handle(vertx, endpoints, request))
                    .listen(0, Workload.LOOPBACK)
                    .await();
            endpoints.callAll(server.actualPort());
        } finally {
            vertx.close().await();
            endpoints.close();
        }
    }

    private static void handle(Vertx vertx, Endpoints endpoints, HttpServerRequest request) {
        answer(vertx, endpoints, request.path().substring(1))
                .onSuccess(body -> request.response().end(body))
                .onFailure(failure -> {
                    failure.printStackTrace();
                    request.response().setStatusCode(500).end();
                });
    }

    private static Future<String> answer(Vertx vertx, Endpoints endpoints, String name) {
        if (name.equals(Endpoints.ON_WORKER)) {
            return vertx.executeBlocking(() -> endpoints.serve(name));
        }
        try {
            return Future.succeededFuture(endpoints.serve(name));
        } catch (Exception failure) {
            return Future.failedFuture(failure);
        }
    }
}
