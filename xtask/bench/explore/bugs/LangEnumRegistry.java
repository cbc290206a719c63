// broken: commons-lang:commons-lang:2.3
// fixed: commons-lang:commons-lang:2.4
// report: LANG-334

import static support.Concurrently.together;

import java.util.List;
import org.apache.commons.lang.enums.Enum;
import org.apache.commons.lang.enums.EnumUtils;

/**
 * All enumerations share one unguarded map. A look-up misses a constant that exists while another
 * thread initializes enumerations and so grows the map.
 */
public final class LangEnumRegistry {
    private LangEnumRegistry() {}

    public static void main(String[] args) throws Exception {
        Enum known = Known.VALUE;
        together(() -> {
            if (EnumUtils.getEnum(Known.class, "value") != known) {
                throw new AssertionError("The constant is missing.");
            }
        }, () -> List.of(
                A.VALUE, B.VALUE, C.VALUE, D.VALUE, E.VALUE, F.VALUE, G.VALUE,
                H.VALUE, I.VALUE, J.VALUE, K.VALUE, L.VALUE, M.VALUE));
    }

    private abstract static class Named extends Enum {
        private static final long serialVersionUID = 1;

        Named() {
            super("value");
        }
    }

    @SuppressWarnings("serial")
    private static final class Known extends Named {
        static final Enum VALUE = new Known();
    }

    @SuppressWarnings("serial")
    private static final class A extends Named {
        static final Enum VALUE = new A();
    }

    @SuppressWarnings("serial")
    private static final class B extends Named {
        static final Enum VALUE = new B();
    }

    @SuppressWarnings("serial")
    private static final class C extends Named {
        static final Enum VALUE = new C();
    }

    @SuppressWarnings("serial")
    private static final class D extends Named {
        static final Enum VALUE = new D();
    }

    @SuppressWarnings("serial")
    private static final class E extends Named {
        static final Enum VALUE = new E();
    }

    @SuppressWarnings("serial")
    private static final class F extends Named {
        static final Enum VALUE = new F();
    }

    @SuppressWarnings("serial")
    private static final class G extends Named {
        static final Enum VALUE = new G();
    }

    @SuppressWarnings("serial")
    private static final class H extends Named {
        static final Enum VALUE = new H();
    }

    @SuppressWarnings("serial")
    private static final class I extends Named {
        static final Enum VALUE = new I();
    }

    @SuppressWarnings("serial")
    private static final class J extends Named {
        static final Enum VALUE = new J();
    }

    @SuppressWarnings("serial")
    private static final class K extends Named {
        static final Enum VALUE = new K();
    }

    @SuppressWarnings("serial")
    private static final class L extends Named {
        static final Enum VALUE = new L();
    }

    @SuppressWarnings("serial")
    private static final class M extends Named {
        static final Enum VALUE = new M();
    }
}
