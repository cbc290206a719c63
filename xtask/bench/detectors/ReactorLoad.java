package detectors;

import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;

/** A Reactor Netty server and its client on the loopback address. Nothing blocks an event loop. */
public final class ReactorLoad {
    private static final int REQUESTS = 2_000;
    private static final int IN_FLIGHT = 16;

    private ReactorLoad() {}

    public static void main(String[] args) throws Exception {
        DisposableServer server = HttpServer.create()
                .host(Workload.LOOPBACK)
                .port(0)
                .route(routes -> routes.get("/sum/{count}", (request, response) ->
                        response.sendString(sumOfOddNumbers(Integer.parseInt(request.param("count"))))))
                .bindNow();
        try {
            HttpClient client = HttpClient.create().remoteAddress(server::address);
            long correct = Flux.range(0, REQUESTS)
                    .flatMap(request -> isAnsweredCorrectly(client, 1 + request % 200), IN_FLIGHT)
                    .filter(Boolean::booleanValue)
                    .count()
                    .block();
            Workload.expect("correct answers", REQUESTS, correct);
            Workload.recordLiveHeap(args[0], client);
        } finally {
            server.disposeNow();
        }
    }

    private static Mono<String> sumOfOddNumbers(int count) {
        return Flux.range(0, count)
                .publishOn(Schedulers.parallel())
                .map(index -> 2 * index + 1)
                .reduce(Integer::sum)
                .map(String::valueOf);
    }

    private static Mono<Boolean> isAnsweredCorrectly(HttpClient client, int count) {
        return client.get()
                .uri("/sum/" + count)
                .responseSingle((response, body) -> body.asString())
                .map(sum -> Integer.parseInt(sum) == count * count);
    }
}
