<?xml version="1.0" encoding="UTF-8"?>
<!-- Calls that can wait for long, and so freeze the user interface. -->
<threadcheck version="1">
  <!-- A custom `ui-thread` predicate would also have this loader load a class in the middle of a read. -->
  <class name="org.springframework.boot.loader.**">
    <suppress reason="it loads classes"/>
  </class>
  <class name="io.netty.util.concurrent.SingleThreadEventExecutor">
    <method name="takeTask | confirmShutdown">
      <suppress reason="it is the loop's own wait"/>
    </method>
  </class>
  <class at="call" name="java.lang.Thread">
    <method name="sleep | join">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.lang.Object">
    <method name="wait">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.lang.Process">
    <method name="waitFor">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.TimeUnit">
    <method name="sleep | timedJoin | timedWait">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <!-- A future that is done stays so. A queue or a semaphore may change between a check and the call. -->
  <class at="call" name="java.util.concurrent.Future">
    <method name="get">
      <combine label="the rule against blocking the UI thread">
        <predicate type="threadcheck.predicates.NotUiThread"/>
        <predicate type="threadcheck.predicates.OnlyWhenDone"/>
      </combine>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.CompletableFuture | java.util.concurrent.ForkJoinTask">
    <method name="join">
      <combine label="the rule against blocking the UI thread">
        <predicate type="threadcheck.predicates.NotUiThread"/>
        <predicate type="threadcheck.predicates.OnlyWhenDone"/>
      </combine>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.CountDownLatch | java.util.concurrent.CyclicBarrier | java.util.concurrent.locks.Condition">
    <method name="await*">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.ExecutorService">
    <method name="awaitTermination | invokeAll | invokeAny">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.ForkJoinPool">
    <method name="invoke | awaitQuiescence">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.BlockingQueue | java.util.concurrent.BlockingDeque | java.util.concurrent.TransferQueue | java.util.concurrent.CompletionService">
    <method name="take* | put* | transfer">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <!-- These wait only in the form that has a time limit. -->
  <class at="call" name="java.util.concurrent.BlockingQueue | java.util.concurrent.BlockingDeque | java.util.concurrent.CompletionService | java.util.concurrent.Semaphore">
    <method name="poll* | offer* | tryAcquire">
      <except name="poll*" descriptor="()Ljava/lang/Object;"/>
      <except name="poll" descriptor="()Ljava/util/concurrent/Future;"/>
      <except name="poll" descriptor="()Ljava/util/concurrent/Delayed;"/>
      <except name="offer*" descriptor="(Ljava/lang/Object;)Z"/>
      <except name="offer" descriptor="(Ljava/util/concurrent/Delayed;)Z"/>
      <except name="tryAcquire" descriptor="()Z"/>
      <except name="tryAcquire" descriptor="(I)Z"/>
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.Semaphore">
    <method name="acquire*">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.Phaser">
    <method name="arriveAndAwaitAdvance | awaitAdvance*">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.Exchanger">
    <method name="exchange">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.locks.LockSupport">
    <method name="park*">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.nio.file.Files">
    <method name="read* | write* | lines | copy | list | walk* | find | new*Reader | new*Writer | newDirectoryStream">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.io.RandomAccessFile | java.nio.channels.FileChannel">
    <method name="read* | write* | force | transfer* | lock">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.io.InputStream | java.io.OutputStream">
    <method name="read* | write | transferTo">
      <combine label="the rule against blocking the UI thread">
        <predicate type="threadcheck.predicates.NotUiThread"/>
        <predicate type="threadcheck.predicates.OnlyWhenNonBlocking"/>
      </combine>
    </method>
  </class>
  <class at="call" name="java.lang.ProcessBuilder">
    <method name="start">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.lang.Runtime">
    <method name="exec">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.Socket">
    <method name="connect | getInputStream | getOutputStream">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
    <!-- The other constructors connect. -->
    <method name="&lt;init>">
      <except name="&lt;init>" descriptor="()V"/>
      <except name="&lt;init>" descriptor="(Ljava/net/Proxy;)V"/>
      <except name="&lt;init>" descriptor="(Ljava/net/SocketImpl;)V"/>
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.ServerSocket">
    <method name="accept">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.DatagramSocket">
    <method name="receive | send">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.nio.channels.SocketChannel | java.nio.channels.ServerSocketChannel | java.nio.channels.DatagramChannel">
    <method name="accept | connect | read | write | receive">
      <combine label="the rule against blocking the UI thread">
        <predicate type="threadcheck.predicates.NotUiThread"/>
        <predicate type="threadcheck.predicates.OnlyWhenNonBlocking"/>
      </combine>
    </method>
  </class>
  <!-- With an address, it connects. -->
  <class at="call" name="java.nio.channels.SocketChannel">
    <method name="open">
      <except name="open" descriptor="()Ljava/nio/channels/SocketChannel;"/>
      <except name="open" descriptor="(Ljava/net/ProtocolFamily;)Ljava/nio/channels/SocketChannel;"/>
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.nio.channels.Selector">
    <method name="select">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.InetAddress">
    <method name="getByName | getAllByName | getLocalHost | getCanonicalHostName | isReachable">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.URL">
    <method name="openStream | getContent">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.URLConnection | java.net.HttpURLConnection">
    <method name="connect | getInputStream | getOutputStream | getContent | getResponseCode | getResponseMessage">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.http.HttpClient">
    <method name="send">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
</threadcheck>
