import threadcheck.monitor.*;

class Faulty {
    static class Unmarked {
        @Before("call(* *(..))") static void advice() {}
    }

    @Monitor static class Empty {}

    @Monitor
    static class Pointcuts {
        @Before("cflow(call(* *(..)))") static void designator() {}
        @Before("call(* *(..)) && @annotation(a)") static void annotation(Deprecated a) {}
        @Before("call(@Deprecated(since=\"9\") * *(..))") static void values() {}
        @Before("call(* *(..)) && @target(Override)") static void dropped() {}
        @Before("get(count)") static void noType() {}
        @Before("call(close())") static void noResult() {}
        @Before("call(* java.util.List<String>.add(..))") static void generic() {}
        @Before("call(* *(..)) & target(Object)") static void operator() {}
        @Before("call(* *(..)) || target(Object)") static void everything() {}
        @Before("call(* *(..)) && args(.., *, ..)") static void gaps() {}
        @Before("call(* *(..)) && target(java.util.*)") static void wildcard() {}
        @Before("call(* *(..)) && !target(a)") static void negated(Object a) {}
        @Before("call(* a()) && target(a) || call(* b())") static void oneSide(Object a) {}
        @Before("call(* *(..)) && target(a) && args(a)") static void twice(Object a) {}
        @Before("call(* *(..))") static void unbound(Object a) {}
        @AfterReturning(value = "call(* *(..))", returning = "reslt") static void slip(Object result) {}
        @Before("call(* *(..))") void instance() {}
        @Dependent static void timeless() {}
    }

    @Monitor
    static class Ambiguous {
        @Before("call(* equals(..)) && (target(a) || args(a))") static void either(Object a) {}
        @Before("call(* Conection.close())") static void misspelt() {}
    }

    boolean same(Object other) { return equals(other); }

    @Monitor
    @Dependency("strong a(x, y), b;")
    @Dependency("strong a, c;")
    @Dependency("strong a, plain;")
    @Dependency("weak a;")
    @Dependency("strong a b")
    @Dependency("a, b; s: a -> t; final t;")
    @Dependency("a, b; initial s: a -> s;")
    @Dependency("a, b; initial s: a -> t; s: b -> t; final t;")
    @Dependency("a, b; initial open: a -> shut; final shutt;")
    @Dependency("a; initial s: b -> t; final t;")
    @Dependency("a, b; initial s: a -> t; lost: b -> t; final t;")
    @Dependency("a, b; initial s: a -> t, b -> sink; sink: a -> sink; final t;")
    static class Dependencies {
        @Dependent @Before("call(* a()) && target(x)") static void a(Object x) {}
        @Dependent @Before("call(* b())") static void b() {}
        @Before("call(* b())") static void plain() {}
    }

    @Monitor
    static class Unnamed {
        @Dependent @Before("call(* a())") static void a() {}
    }

    @Protocol("a; initial s: a -> t; final t;")
    static class Body {
        @Before("call(* a())") static void a() { System.out.println(); }
    }

    @Protocol("a; initial s: a -> t; final t;")
    static class Alphabet {
        @Before("call(* a())") static void a() {}
        @Before("call(* b())") static void b() {}
    }

    @Protocol("strong a;")
    static class Lists {
        @Before("call(* a())") static void a() {}
    }
}
