/** The JVM's side of {@code threadcheck explore}: it takes jobs, and starts the program or the test. This is no API. */
package threadcheck.explore;
