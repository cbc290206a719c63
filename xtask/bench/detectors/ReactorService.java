package detectors;

import java.nio.file.Path;
import java.time.Duration;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** Serves the endpoints with Reactor Netty, and calls each once. The argument is the file that lists them. */
public final class ReactorService {
    private ReactorService() {}

    public static void main(String[] args) throws Exception {
        Endpoints endpoints = new Endpoints(Path.of(args[0]));
        endpoints.add("monoWait", Endpoints.Expected.FINDING, ReactorService::monoWait);
        try {
            DisposableServer server = HttpServer.create()
                    .host(Workload.LOOPBACK)
                    .port(0)
                    .handle((request, response) -> response.sendString(answer(endpoints, request.path())))
                    .bindNow();
            endpoints.callAll(server.port());
            server.disposeNow();
        } finally {
            endpoints.close();
        }
    }

    private static Mono<String> answer(Endpoints endpoints, String name) {
        Mono<String> body = Mono.fromCallable(() -> endpoints.serve(name));
        return name.equals(Endpoints.ON_WORKER) ? body.subscribeOn(Schedulers.boundedElastic()) : body;
    }

    /** Reactor itself refuses {@code block()} on an event loop. This is the usual way around that. */
    private static void monoWait() {
        Mono.delay(Duration.ofMillis(Endpoints.MILLIS)).toFuture().join();
    }
}
