// jars: io.netty:netty-common:4.2.21.Final io.netty:netty-buffer:4.2.21.Final
// jars: io.netty:netty-transport:4.2.21.Final io.netty:netty-resolver:4.2.21.Final
// jars: io.projectreactor:reactor-core:3.9.0 io.reactivex.rxjava3:rxjava:3.1.12
// jars: org.reactivestreams:reactive-streams:1.0.4
import static cases.Cases.*;
import static java.util.concurrent.TimeUnit.*;

import io.netty.channel.*;
import io.netty.channel.nio.NioIoHandler;
import java.nio.file.*;
import java.util.concurrent.*;
import reactor.core.scheduler.Schedulers;

/** The threads of these libraries are known without configuration. */
public class BlockingFrameworks {
    public static void main(String[] args) { runAll(BlockingFrameworks.class); }

    private static void on(Executor executor, Job job) throws Exception {
        FutureTask<Void> task = new FutureTask<>(task(job), null);
        executor.execute(task);
        task.get();
    }

    static void netty() throws Exception {
        EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        on(group, () -> Thread.sleep(1)); // blocks
        on(group, () -> Files.write(Paths.get("data.txt"), new byte[1])); // blocks
        group.schedule(() -> {}, 20, MILLISECONDS).sync();
        group.shutdownGracefully(0, 0, SECONDS).sync();
    }

    static void reactor() throws Exception {
        on(Schedulers.parallel()::schedule, () -> Thread.sleep(1)); // blocks
        on(Schedulers.single()::schedule, () -> Thread.sleep(1)); // blocks
        on(Schedulers.boundedElastic()::schedule, () -> Thread.sleep(1));
    }

    static void rxJava() throws Exception {
        on(io.reactivex.rxjava3.schedulers.Schedulers.computation()::scheduleDirect, () -> Thread.sleep(1)); // blocks
        on(io.reactivex.rxjava3.schedulers.Schedulers.single()::scheduleDirect, () -> Thread.sleep(1)); // blocks
        on(io.reactivex.rxjava3.schedulers.Schedulers.io()::scheduleDirect, () -> Thread.sleep(1));
    }

    static void sleepOfNoTime() throws Exception {
        on(Schedulers.single()::schedule, () -> Thread.sleep(0));
    }
}
