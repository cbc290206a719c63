/** What the detectors and the scheduler share: raw memory, and the tables of sites. This is no API. */
package threadcheck.vm;
