/** The two stores, and how trees and change lists are kept as objects. */
package dev.muster.checkpoint.snapshot.internal;
