/** Reserved for the generators and the simulator. It has no API yet. */
package dev.muster.harness;
