<?xml version="1.0" encoding="UTF-8"?>
<!-- Calls that can wait for long, and so freeze the user interface. -->
<threadcheck version="1">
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
  <class at="call" name="java.util.concurrent.Future">
    <method name="get">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <!-- `done()` runs on the event thread, and is where a worker's result is meant to be fetched. -->
  <class at="call" name="javax.swing.SwingWorker">
    <method name="get">
      <predicate type="threadcheck.predicates.AnyThread"/>
      <combine label="the rule against blocking the UI thread">
        <predicate type="threadcheck.predicates.NotUiThread"/>
        <predicate type="threadcheck.predicates.OnlyWhenDone"/>
      </combine>
    </method>
  </class>
  <class at="call" name="java.util.concurrent.CompletableFuture | java.util.concurrent.ForkJoinTask">
    <method name="join">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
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
  <class at="call" name="java.util.concurrent.BlockingQueue">
    <method name="take">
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
  <class at="call" name="java.net.ServerSocket | java.nio.channels.ServerSocketChannel">
    <method name="accept">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.DatagramSocket">
    <method name="receive | send">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.nio.channels.SocketChannel">
    <method name="connect | read | write">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.InetAddress">
    <method name="getByName | getAllByName | getLocalHost | getCanonicalHostName | isReachable">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.HttpURLConnection">
    <method name="getResponseCode | getResponseMessage">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
  <class at="call" name="java.net.http.HttpClient">
    <method name="send">
      <predicate type="threadcheck.predicates.NotUiThread" label="the rule against blocking the UI thread"/>
    </method>
  </class>
</threadcheck>
