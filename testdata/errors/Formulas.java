import threadcheck.verify.*;

@Verified(Plugin.FLAG)
@AbstractSet("Open = { Formulas f | f.isOpen }")
class Formulas {
    private boolean isOpen;

    @Requires("Opne == {}") void misspelt() {}
    @Requires("Open' == {}") void primed() {}
    @Requires("isOpen") void secret() {}
    @Requires("Open") void set() {}
    @Requires("n in Open") void number(int n) {}
    @Requires("card(Open) == n") void counted(int n) {}
    @Requires("card(Open) < 1000") void huge() {}
    @Ensures("result") void nothing() {}
    @Ensures("forall Formula f: true") void type() {}
    @Modifies("this") void frame() {}
}
